// Just enough of Unity's classes to compile Swell.cs, and to run it against the real plugin. There
// is no GL context here, so the plugin's complaint is what shows that the calls go there and back.
using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace UnityEngine.Rendering { public enum GraphicsDeviceType { OpenGLCore, Vulkan } }

namespace UnityEngine
{
    public class Object
    {
        public string name;
        public static implicit operator bool(Object thing) => thing != null;
        public static void Destroy(Object thing) {}
    }
    public class MonoBehaviour : Object
    {
        public bool enabled = true;
        public T GetComponent<T>() where T : new() => new T();
    }
    public class Texture2D : Object
    {
        public Texture2D(int width, int height, TextureFormat format, bool mipChain, bool linear) {}
        public void Apply() {}
        public IntPtr GetNativeTexturePtr() => (IntPtr)1;
    }
    public enum TextureFormat { RGBA32 }
    public class TextAsset : Object { public string text; }
    public class Material { public Texture2D mainTexture; }
    public class Renderer { public Material material = new Material(); }
    public class RequireComponent : Attribute { public RequireComponent(Type type) {} }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) {} }
    public static class Time { public static double timeAsDouble = 1; }
    public static class SystemInfo { public static Rendering.GraphicsDeviceType graphicsDeviceType; }
    public static class Debug { public static void LogError(object text) => Console.WriteLine(text); }
    public static class GL
    {
        delegate void RenderEvent(int id);
        public static void IssuePluginEvent(IntPtr callback, int id) =>
            Marshal.GetDelegateForFunctionPointer<RenderEvent>(callback)(id);
    }
}

static class Player
{
    static void Send(Swell script, params string[] messages)
    {
        foreach (string message in messages)
            typeof(Swell).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(script, null);
    }

    static void Main()
    {
        Send(new Swell(), "OnEnable", "Update", "OnDisable");
        UnityEngine.SystemInfo.graphicsDeviceType = UnityEngine.Rendering.GraphicsDeviceType.Vulkan;
        Send(new Swell(), "OnEnable", "OnDisable");
    }
}
